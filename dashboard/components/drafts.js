// Streamlit forgets what was typed into a form when the form leaves the screen. This keeps it in the
// browser's tab, for each text field that has a key.
// A form that stores its text ends its keys in "--" and a count, which rises to empty it.
if (!window.keepsDrafts) {
  window.keepsDrafts = true;
  const FORM = "[data-testid=stForm]", FIELDS = "textarea, [data-testid=stTextInput] input";
  const seen = new WeakSet();
  let cameBack = performance.getEntriesByType("navigation")[0].type !== "navigate";

  function keyOf(field) {
    const holder = field.matches(FIELDS) && field.closest(FORM) && field.closest("[data-testid=stElementContainer]");
    return holder && holder.className.match(/st-key-\S+/)?.[0];
  }

  const nameOf = (field) => keyOf(field) && `draft-${keyOf(field).split("--")[0]}`;

  // A draft that was sent returns only with Back or a reload, as in any web form.
  function mark(form, isSent) {
    for (const field of form.querySelectorAll(FIELDS)) if (nameOf(field)) keep(field, isSent);
  }

  function keep(field, isSent) {
    sessionStorage.setItem(nameOf(field), JSON.stringify({ text: field.value, isSent }));
  }

  function refill(field) {
    const draft = JSON.parse(sessionStorage.getItem(nameOf(field)));
    const isStored = keyOf(field).includes("--");
    if (!draft || (draft.isSent && (isStored || !cameBack)) || draft.text === field.value) return;
    // A new field is still to be given its default. React does that on the first event, over our text.
    type(field, `${draft.text} `);
    setTimeout(() => type(field, draft.text));
  }

  function type(field, text) {
    // React overrides the element's own setter, and would not notice a change made through it.
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, text);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function look() {
    for (const form of document.querySelectorAll(FORM)) {
      for (const part of form.querySelectorAll(`${FIELDS}, .hs-notice.error`)) {
        if (seen.has(part)) continue;
        seen.add(part);
        if (part.matches(".error")) mark(form, false);
        else if (!nameOf(part)) continue;
        else if (part.matches(":focus") && part.value) keep(part, false); // Typed before this script ran.
        else requestAnimationFrame(() => refill(part));
      }
    }
  }

  function noteSending(event) {
    const form = event.target.closest(FORM);
    const isEnter = event.key === "Enter" && (event.target.matches("input") || event.ctrlKey || event.metaKey);
    const isPress = event.type === "click" && event.target.closest("[data-testid=stFormSubmitButton] button");
    cameBack = false;
    if (form && (isEnter || isPress)) mark(form, true);
  }

  addEventListener("input", (event) => event.isTrusted && nameOf(event.target) && keep(event.target, false), true);
  addEventListener("click", noteSending, true);
  addEventListener("keydown", noteSending, true);
  addEventListener("popstate", () => (cameBack = true));
  new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
  look();
}
