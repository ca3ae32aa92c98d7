// Shows the markup of figures/tuning.py, reports clicks, and asks for more while it is unfinished.

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector("[data-tuning]");
  // Drawing again would take the tooltip and the keyboard's focus away.
  if (root.drawn !== data.markup) root.innerHTML = root.drawn = data.markup;
  root.onclick = ({ target }) => {
    const chosen = target.closest("[data-set]");
    if (chosen) setTriggerValue("chosen", JSON.parse(chosen.dataset.set));
  };
  clearInterval(root.timer);
  const ask = () => document.hidden || setTriggerValue("asked", true);
  if (data.unfinished) root.timer = setInterval(ask, 1000);
  return () => clearInterval(root.timer);
}
