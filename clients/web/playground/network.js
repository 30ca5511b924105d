// The panel that switches prediction, adds delay, and shows how the prediction fares.
import { find } from "./dom.js";
import { paintGhost } from "./ghost.js";
import { IS_LOCAL } from "./places.js";
/** @import { PredictionStatus } from "../orrery.js" */

const READOUT_MS = 250;

/** @param {PredictionStatus} status */
function describe({ active, reason, lead, rtt, rollbacks, desyncs, inputs, lateInputs }) {
  if (!active) return reason ? `Showing snapshots: ${reason}.` : "Starting";
  const counts = `Rollbacks ${rollbacks.toLocaleString("en")} · desyncs ${desyncs}`;
  const late = inputs > 0 ? `\nLate inputs ${lateInputs} of ${inputs.toLocaleString("en")}` : "";
  return `Round trip ${Math.round(1000 * rtt)} ms · ${lead.toFixed(1)} ticks ahead\n${counts}${late}`;
}

/**
 * @param {import("./session.js").Session} session
 * @param {import("./view.js").View} view
 */
export function setUpNetwork(session, view) {
  if (IS_LOCAL) return;
  find("#network", HTMLElement).hidden = false;
  const [predict, ghost, delay] = ["#predict", "#ghost", "#delay"].map((id) => find(id, HTMLInputElement));
  const readout = find("#prediction", HTMLElement);
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let timer;

  function update() {
    session.delayMs = delay.valueAsNumber;
    find("output[for=delay]", HTMLElement).textContent = `${delay.value} ms each way`;
    ghost.disabled = readout.hidden = !predict.checked;
    const text = session.world ? describe(session.world.prediction) : "";
    if (text !== readout.textContent) readout.textContent = text;
  }

  async function switchPrediction() {
    clearInterval(timer);
    if (predict.checked) timer = setInterval(update, READOUT_MS);
    await session.attempt((world) => world.predict(predict.checked));
    update();
    view.redraw();
  }

  predict.addEventListener("change", switchPrediction);
  ghost.addEventListener("change", () => view.redraw());
  delay.addEventListener("input", update);
  // A box would keep Space for itself after a click, and the slider the arrows.
  for (const input of [predict, ghost, delay])
    input.addEventListener("click", ({ detail }) => detail > 0 && view.canvas.focus({ preventScroll: true }));
  session.onJoin(() => predict.checked && switchPrediction());
  view.overlays.add((pen) => ghost.checked && view.isLive && session.world && paintGhost(pen, session.world, view));
  update();
}
