// Shows the markup of figures/tuning.py, reports clicks, and asks for more while it is unfinished.

// Streamlit would send a visitor's change together with a request for more, and rerun only this part.
let acted = false;
for (const event of ["keydown", "pointerup"]) addEventListener(event, () => (acted = true), true);

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector("[data-tuning]");
  // Drawing again would take the tooltip and the keyboard's focus away.
  if (root.drawn !== data.markup) root.innerHTML = root.drawn = data.markup;
  root.onclick = ({ target }) => {
    const chosen = target.closest("[data-set]");
    if (chosen) setTriggerValue("chosen", JSON.parse(chosen.dataset.set));
  };
  clearInterval(root.timer);
  const ask = () => {
    if (!document.hidden && !acted) setTriggerValue("asked", true);
    acted = false;
  };
  if (data.unfinished) root.timer = setInterval(ask, 1000);
  return () => clearInterval(root.timer);
}
