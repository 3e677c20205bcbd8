// The second click of a hurried pair lands on whatever the first slid under the pointer: the next
// row's Delete, or another page. So it is dropped, unless it presses the same button of a bar again.
if (!window.dropsSecondClicks) {
  window.dropsSecondClicks = true;
  const PAIR_MS = 600, REACTION_MS = 300, NEAR_PIXELS = 8;
  const BUTTONS = "[data-act], :is([data-testid=stButton], [data-testid=stFormSubmitButton]) button";
  let first = null;

  const repeatable = (button) =>
    button?.closest(".hs-bar, .hs-actions") && !button.closest(".hs-item, tr, .hs-card") && button.textContent;

  // On a busy server the rows move late, and nobody could have aimed at what has only just arrived.
  new MutationObserver(() => {
    if (!first || first.isRedrawn || first.button.isConnected) return;
    first.isRedrawn = true;
    first.until = Math.max(first.until, performance.now() + REACTION_MS);
  }).observe(document.body, { childList: true, subtree: true });

  // Whoever has typed in between means the next click.
  addEventListener("input", (event) => event.isTrusted && event.inputType && (first = null), true);

  addEventListener(
    "click",
    (event) => {
      if (!event.detail) return; // From a key, or from a script.
      const button = event.target.closest(BUTTONS);
      const isNear = first && Math.hypot(event.clientX - first.x, event.clientY - first.y) < NEAR_PIXELS;
      if (isNear && event.timeStamp < first.until && !(first.label && first.label === repeatable(button))) {
        event.preventDefault();
        return event.stopImmediatePropagation();
      }
      const [x, y, until] = [event.clientX, event.clientY, event.timeStamp + PAIR_MS];
      first = button && { button, x, y, until, label: repeatable(button) };
    },
    true,
  );
}
