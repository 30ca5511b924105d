// Sets the table and keeps the score. The referee does this for a served world, and the page itself for a local one.
import { bodiesAt } from "./table.js";

const WINNING_SCORE = 7;

/** @param {import("orrery").World} world Empty, with the table's settings. */
export async function keepScore(world) {
  /** @type {{ left: number, right: number, winner?: string }} */
  let score = { left: 0, right: 0 };
  const setTable = () => world.add({ bodies: bodiesAt(score) });

  /** @param {"left" | "right"} scorer */
  function award(scorer) {
    if (score.winner) score = { left: 0, right: 0 };
    if (++score[scorer] === WINNING_SCORE) score.winner = scorer;
    console.log(`${score.left} : ${score.right}`);
    return world.batch({
      commands: [
        { cmd: "set", body: "centre-line", data: score },
        { cmd: "set", body: "puck", pos: [scorer === "left" ? 0.3 : -0.3, 0], vel: [0, 0] },
      ],
    });
  }

  const report = (/** @type {Error} */ { message }) => console.error(message);
  world.on("sensor", ({ sensor, state }) => {
    if (state === "enter") award(world.body(sensor)?.name === "left-goal" ? "right" : "left").catch(report);
  });
  world.on("status", (status) => status === "open" && setTable().catch(report));
  await setTable();
}
