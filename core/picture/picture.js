// Makes drawn markup respond: selection, highlights and actions. It computes no positions.

function light(keys) {
  for (const graph of document.querySelectorAll(".hs-graph")) {
    let found = false;
    for (const edge of graph.querySelectorAll(".hs-edge")) {
      const isLit = keys.includes(edge.dataset.key);
      edge.classList.toggle("hovered", isLit);
      found ||= isLit;
    }
    graph.classList.toggle("hovering", found);
  }
}

function select(scope, key) {
  for (const part of scope.querySelectorAll("[data-key]")) {
    part.classList.toggle("selected", part.dataset.key === key);
  }
  for (const card of scope.querySelectorAll("[data-card]")) {
    card.hidden = card.dataset.card !== key;
  }
  // The card opens under the picture, or at its top if it would cover the selection.
  const label = scope.querySelector(".selected text");
  const room = (scope.querySelector("[data-card]:not([hidden])")?.offsetHeight ?? 0) + 30;
  label?.closest("figure").classList.toggle("card-above", label.getBoundingClientRect().bottom > innerHeight - room);
}

// A key presses the button that names it, unless the user is typing or on a control that uses keys.
document.onkeydown = (event) => {
  if (event.altKey || event.metaKey || event.ctrlKey || event.shiftKey) return;
  if (event.target.closest("input, textarea, [role=slider], [role=tab], [role=listbox]")) return;
  const keyed = `[data-hotkey~="${CSS.escape(event.key === " " ? "Space" : event.key)}"]`;
  const reached = "button:focus-visible, select:focus-visible, summary:focus-visible, .hs [tabindex]:focus-visible";
  if (event.key === " " && event.target.matches(reached) && !event.target.matches("[data-hotkey]")) return;
  const button = [...document.querySelectorAll(keyed)].find((button) => button.offsetParent);
  if (button) event.preventDefault();
  button?.click();
};

function enliven(root, send) {
  root.onclick = (event) => {
    const target = event.target.closest("[data-act], [data-key], .hs-close, .hs-canvas");
    if (!target) return;
    if (target.dataset.act) return send(JSON.parse(target.dataset.act));
    const key = target.classList.contains("selected") ? "" : (target.dataset.key ?? "");
    select(target.closest("figure"), key);
    send(["set", "select", key]);
  };
  root.onkeydown = (event) => {
    if ((event.key === "Enter" || event.key === " ") && event.target.matches("[tabindex]")) {
      event.preventDefault();
      event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    }
  };
  root.onmouseover = root.onfocusin = (event) =>
    light(JSON.parse(event.target.closest("[data-lights]")?.dataset.lights ?? "[]"));
  root.onmouseleave = () => light([]);
}
