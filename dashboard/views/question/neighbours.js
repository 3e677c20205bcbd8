// Draws the map that pyvis built, once its library has loaded.
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".hs-neighbours");
  let network, timer;
  (function draw() {
    if (!window.vis) return void (timer = setTimeout(draw, 30));
    const { color, fontFamily: face } = getComputedStyle(root);
    const paper = getComputedStyle(root).getPropertyValue("--st-background-color");
    network = new vis.Network(root, { nodes: data.nodes, edges: data.edges }, {
      physics: false,
      interaction: { zoomView: false },
      nodes: { color: { background: paper, highlight: paper }, font: { color, face, size: 13 }, widthConstraint: { maximum: 110 } },
      edges: {
        font: { color, face, size: 12, strokeWidth: 4, strokeColor: paper, align: "middle" },
        smooth: false,
      },
    });
    network.moveTo({ position: { x: 0, y: 0 }, scale: 1 });
    network.on("click", ({ nodes }) => nodes.length && setTriggerValue("walk", nodes[0]));
  })();
  return () => { clearTimeout(timer); network?.destroy(); };
}
