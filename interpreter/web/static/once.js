// Makes a double click, a double tap or a held key count once.
//
// The first click changes what is under the pointer, so the second would answer a question that
// nobody has read. An element with `data-repeats` takes every click, as a step button should.

const DECIDING = "button, .button, .board-frame, .piles";
const DOUBLE_TAP = 350;
const FINGER = 24;

/** @type {MouseEvent | null} */
let lastTap = null;

/**
 * Not every browser counts taps in `detail`.
 * @param {MouseEvent} event
 */
function isSecondTap(event) {
  if (!(event instanceof PointerEvent) || event.pointerType !== "touch") return false;
  const last = lastTap;
  lastTap = event;
  if (!last || event.timeStamp - last.timeStamp > DOUBLE_TAP) return false;
  return Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < FINGER;
}

/** @param {Event} event */
function swallow(event) {
  const { target } = event;
  if (!(target instanceof Element) || target.closest("[data-repeats]")) return;
  if (!target.closest(DECIDING)) return;
  event.preventDefault();
  event.stopPropagation();
}

export function countClicksOnce() {
  addEventListener("click", (event) => (isSecondTap(event) || event.detail > 1) && swallow(event), {
    capture: true,
  });
  addEventListener(
    "keydown",
    (event) => event.repeat && ["Enter", " "].includes(event.key) && swallow(event),
    { capture: true },
  );
}
