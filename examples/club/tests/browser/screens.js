// What must be in sight on a desktop, on a small phone, and on one that is held sideways.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, LANDSCAPE, PHONE, begin, click, go, press, resign, sees, shoot, visit } from "./support.js";

async function assertInSight(page, selectors) {
  const { width, height } = page.viewportSize();
  for (const selector of selectors) {
    const box = await page.locator(selector).boundingBox();
    const isInside = box.x >= 0 && box.y >= 0 && box.x + box.width <= width + 1 && box.y + box.height <= height + 1;
    assert(isInside, `${selector} is at ${JSON.stringify(box)}`);
  }
}

for (const [size, device] of Object.entries({ desktop: DESKTOP, phone: PHONE, landscape: LANDSCAPE })) {
  test(`the board, the clocks, an offer and the result are in sight: ${size}`, async () => {
    const longName = size.toUpperCase().padEnd(24, "W");
    const [page, other] = await Promise.all([visit(longName, device), visit(`${longName.slice(1)}M`)]);
    await begin(other, page, { time_control: "5400", is_rated: true });
    await click(other, "e2", "e4");
    await click(page, "e7", "e5");
    await press(other, "Offer draw");
    await sees(page, "#offers", "offers a draw");
    await shoot(page, `${size}-offer`);
    await assertInSight(page, ["#board", "#far .clock", "#near .clock", "[name=accept]", "[name=decline]"]);
    await resign(other);
    await sees(page, "#detail", "White resigned");
    await shoot(page, `${size}-result`);
    await assertInSight(page, ["#board", "#status"]);

    await go(page, "");
    await sees(page, "#games", longName);
    await shoot(page, `${size}-lobby`);
    const top = async (selector) => (await page.locator(selector).boundingBox()).y;
    assert((await top("#create")) < (await top("#games")));
    assert(await page.evaluate((width) => document.documentElement.scrollWidth <= width, device.viewport.width));
  });
}

test("Black's choices of promotion stand on a light ground in dark mode", async () => {
  const [ana, bea] = await Promise.all([visit("Ana"), visit("Bea", { ...PHONE, colorScheme: "dark" })]);
  await begin(ana, bea, { start: "k7/8/8/8/8/8/p6P/7K b - - 0 1" });
  await click(bea, "a2", "a1");
  const ground = await bea.locator(".piece").first().evaluate((button) => getComputedStyle(button).backgroundColor);
  await shoot(bea, "dark-promotion");
  assert(ground.match(/\d+/g).slice(0, 3).every((channel) => channel > 150), ground);
});
