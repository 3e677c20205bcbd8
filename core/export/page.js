// Runs an exported page. Every view is drawn already, so an action only shows one and hides the rest.
const root = document.querySelector("main");
const pages = [...root.querySelectorAll(".hs-page")];
const states = pages.map((page) => ({ cut: "", ...JSON.parse(page.firstElementChild.dataset.start ?? "{}") }));
let current = 0;

function showCurrent() {
  pages.forEach((page, number) => (page.hidden = number !== current));
  for (const variant of pages[current].querySelectorAll("[data-stage], [data-cut]")) {
    variant.hidden = Object.entries(variant.dataset).some(([name, value]) => states[current][name] !== value);
  }
  const count = root.querySelector(".hs-count");
  if (count) count.textContent = `${current + 1} of ${pages.length}`;
}

enliven(root, ([name, first, second]) => {
  if (name === "step") current = Math.max(0, Math.min(pages.length - 1, current + first));
  if (name === "set") states[current][first] = second;
  showCurrent();
  if (name === "light") {
    light(first.map((triple) => triple.join(",")));
    pages[current].querySelector("[data-stage]:not([hidden])")?.scrollIntoView({ block: "nearest" });
  }
});
showCurrent();
