// Sending a form once, and saying beside a field why it was refused.

import { Refusal, capital, make } from "./common.js";

/**
 * @param {HTMLFormElement} form
 * @param {(fields: FormData, button: string) => Promise<unknown>} submit
 * @param {Record<string, string>} [names] the form's names for those of the server's fields that differ
 */
export function onSubmit(form, submit, names = {}) {
  const fault = make("p", { id: `${form.id}-fault`, className: "fault wide", role: "alert" });
  const clear = () => {
    fault.remove();
    for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  };
  /** @param {unknown} error */
  const show = (error) => {
    const name = error instanceof Refusal ? error.field : "";
    const field = form.elements.namedItem(names[name] ?? name);
    fault.textContent = `${capital(error instanceof Error ? error.message : String(error))}.`;
    if (field instanceof HTMLElement && field.checkVisibility()) {
      field.ariaInvalid = "true";
      field.closest("label")?.after(fault);
      field.focus();
    } else {
      form.append(fault);
    }
    fault.scrollIntoView({ block: "nearest" });
  };
  form.addEventListener("input", clear);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    submit(new FormData(form), event.submitter?.getAttribute("value") ?? "").then(clear, (error) => {
      clear();
      show(error);
    }).finally(() => (form.ariaBusy = null));
  });
}

// The second click of a double click would land on whatever the first has brought up.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target instanceof Element && event.target.closest("a, button:not(.square, .repeats)")) {
    event.preventDefault();
    event.stopPropagation();
  }
}, { capture: true });
