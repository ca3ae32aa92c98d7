// Mounts showNetwork as a Streamlit component.

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector("[data-network]");
  root.style.setProperty("--height", `${data.height}px`);
  root.send = setTriggerValue;
  // A click reruns the page. Drawing again would undo the visitor's dragging and zooming.
  if (root.dataset.network !== data.digest) {
    root.dataset.network = data.digest;
    root.network?.destroy();
    showNetwork(root, data, {
      select: (node) => root.send("select", { node: node?.id ?? null }),
      expand: (node) => root.send("expand", { node: node.id }),
      find: (node) => root.send("find", { node }),
      reset: () => root.send("reset", true),
    });
  }
  return () => setTimeout(() => root.isConnected || root.network.destroy());
}
