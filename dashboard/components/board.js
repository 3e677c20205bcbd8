// Mounts markup as a Streamlit component. It runs after picture.js.

// Streamlit adds a history entry for each change of address, and one click can make several.
// Only the first after a user's action should count, or Back lands on views that nobody saw.
if (!history.pushesOnce) {
  const push = history.pushState.bind(history);
  let hasActed = false;
  for (const kind of ["pointerdown", "click", "keydown"]) addEventListener(kind, () => (hasActed = true), true);
  addEventListener("popstate", () => (hasActed = false));
  history.pushState = (...entry) => {
    hasActed ? push(...entry) : history.replaceState(...entry);
    hasActed = false;
  };
  history.pushesOnce = true;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".hs");
  if (root.drawn !== data.markup) {
    const place = [...root.querySelectorAll("button, select")].indexOf(document.activeElement);
    const scrolled = root.querySelector(".hs-scroll")?.scrollTop;
    root.innerHTML = root.drawn = data.markup;
    root.querySelectorAll("button, select")[place]?.focus({ preventScroll: true });
    root.querySelector(".hs-scroll")?.scrollTo(0, scrolled ?? root.querySelector(".current")?.offsetTop ?? 0);
    // What a click opens may lie below the fold, as the side panel does in a narrow window.
    if (root.querySelector("[data-reveal]")) requestAnimationFrame(() => root.scrollIntoView({ block: "nearest" }));
  }
  for (const menu of root.querySelectorAll("select")) {
    menu.onchange = () => setTriggerValue("act", JSON.parse(menu.selectedOptions[0].dataset.act));
    // Or the arrow keys would turn the page too, and a click on an option would count twice.
    menu.onkeydown = menu.onclick = (event) => event.stopPropagation();
  }
  select(root, data.selected);
  enliven(root, (act) => setTriggerValue("act", act));
}
