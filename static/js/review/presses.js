// Two presses of Enter close together are one intention, and the second must not approve a decision unread.
const DOUBLE_PRESS = 300;
export const AFTER_ADDING = 600; // one waits to see the verbete before pressing again
let ignoredUntil = -Infinity;
let lastWasEnter = false;

addEventListener(
  "keydown",
  (event) => {
    lastWasEnter = event.key === "Enter";
  },
  true,
);
addEventListener(
  "pointerdown",
  () => {
    lastWasEnter = false;
  },
  true,
);

/** Call as the add box or a dialog closes, which gives Enter its other meaning. */
export function justChose(pause = DOUBLE_PRESS) {
  if (lastWasEnter) ignoredUntil = performance.now() + pause;
}

/**
 * Whether to heed a press of Enter.
 * One that is ignored prolongs the pause, so drumming on the key approves nothing.
 */
export function meansApproval() {
  const now = performance.now();
  const heeded = now >= ignoredUntil;
  ignoredUntil = Math.max(ignoredUntil, now + DOUBLE_PRESS);
  return heeded;
}
