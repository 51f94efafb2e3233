// A worker that keeps time, as a browser slows the timers of a hidden page to one a minute.

setInterval(() => postMessage(null), 2000);
