// Whether the server can be reached. While it cannot, a banner says so and the page keeps trying.

const RETRY = 700;
const RETRY_PATIENCE = 5000;

let line = new AbortController();
/** @type {Promise<void> | null} */
let returning = null;

export const isAway = () => returning !== null;

/** @returns {Promise<void>} Settles once the server answers again, or at once if it is there. */
export const whenBack = () => returning ?? Promise.resolve();

/**
 * A signal that gives a request up when any other finds the server gone.
 * @param {number} [patience] It also gives up after so many milliseconds.
 */
export const untilLost = (patience) =>
  patience ? AbortSignal.any([line.signal, AbortSignal.timeout(patience)]) : line.signal;

/** Notes that a request got no answer. */
export function lose() {
  if (returning) return;
  line.abort();
  line = new AbortController();
  announce(true);
  returning = knock().then(() => {
    returning = null;
    announce(false);
  });
}

async function knock() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, RETRY));
    const signal = AbortSignal.timeout(RETRY_PATIENCE);
    if (await fetch("api/games", { signal }).catch(() => null)) return;
  }
}

/** @param {boolean} away */
function announce(away) {
  document.body.classList.toggle("away", away);
  document.getElementById("offline")?.toggleAttribute("hidden", !away);
}
