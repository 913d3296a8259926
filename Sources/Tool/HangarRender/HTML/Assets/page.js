/**
 * Draws the flame graphs that have come into view. One that is never opened costs nothing.
 * @returns {void}
 */
function drawFlameGraphs() {
  document.querySelectorAll("figure.flame").forEach((figure, index) => {
    if (figure instanceof HTMLElement && !figure.closest("details:not([open])") && !figure.querySelector(".frames")) {
      new FlameView(figure, `flame-${index}`);
    }
  });
}

/**
 * Opens the cause that the address names, and whatever it is folded into.
 * @returns {void}
 */
function followAddress() {
  /** @type {?HTMLElement} */
  const target = document.getElementById(location.hash.slice(1));
  /** @type {HTMLDetailsElement | null | undefined} */
  let fold = target?.closest("details");
  for (; fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  drawFlameGraphs();
  target?.scrollIntoView();
  if (target instanceof HTMLDetailsElement) target.querySelector("summary")?.focus({ preventScroll: true });
}

/**
 * Keeps the address on the cause that was opened last, ready to be shared.
 * @param {Event} event
 * @returns {void}
 */
function noteAddress(event) {
  /** @type {Element | null | undefined} */
  const cause = event.target instanceof Element ? event.target.closest("summary")?.parentElement : null;
  if (cause instanceof HTMLDetailsElement && cause.id && !cause.open) history.replaceState(null, "", `#${cause.id}`);
}

/**
 * Copies the text that follows a button. A page on plain HTTP has no clipboard, and there the text is only selected.
 * @param {Event} event
 * @returns {void}
 */
function copyText(event) {
  /** @type {Element | null | undefined} */
  const text = event.target instanceof Element ? event.target.closest("button.copy")?.parentElement?.nextElementSibling : null;
  if (!text) return;
  getSelection()?.selectAllChildren(text);
  navigator.clipboard?.writeText(text.textContent ?? "").catch(() => {});
}

// A toggle does not bubble, so it is caught on its way down.
document.addEventListener("toggle", drawFlameGraphs, true);
document.addEventListener("click", noteAddress);
document.addEventListener("click", copyText);
window.addEventListener("hashchange", followAddress);
followAddress();
