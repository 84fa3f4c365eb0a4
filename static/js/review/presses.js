// Two presses of Enter close together are one intention, and the second must not approve a decision unread.
const DOUBLE_PRESS_MS = 300;
// Longer, because an editor waits to see the added verbete before pressing again.
export const AFTER_ADDING_MS = 600;

let ignoreEnterUntil = -Infinity;
let lastInputWasEnter = false;

function recordInput(event) {
  lastInputWasEnter = event.key === "Enter";
}

addEventListener("keydown", recordInput, { capture: true });
addEventListener("pointerdown", recordInput, { capture: true });

/** Call as the add box or a dialog closes, after which Enter would approve. */
export function ignoreSecondEnter(pauseMs = DOUBLE_PRESS_MS) {
  if (lastInputWasEnter) ignoreEnterUntil = performance.now() + pauseMs;
}

/**
 * Record a press of Enter, and say whether it should approve.
 * One that is ignored prolongs the pause, so drumming on the key approves nothing.
 */
export function admitEnter() {
  const now = performance.now();
  const isAdmitted = now >= ignoreEnterUntil;
  ignoreEnterUntil = Math.max(ignoreEnterUntil, now + DOUBLE_PRESS_MS);
  return isAdmitted;
}
