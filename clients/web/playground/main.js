import { Board } from "./board.js";
import { Console } from "./console.js";
import { watchCursor } from "./cursor.js";
import { Driving } from "./driving.js";
import { Editor } from "./editor.js";
import { setUpFiles } from "./files.js";
import { Game } from "./game.js";
import { Inspector } from "./inspector.js";
import { setUpNetwork } from "./network.js";
import { Notices } from "./notices.js";
import { paceSnapshots } from "./pacing.js";
import { Pad } from "./pad.js";
import { showPlayers } from "./players.js";
import { Playing } from "./playing.js";
import { setUpPlots } from "./plots.js";
import { watchPointers } from "./pointers.js";
import { setUpSummary } from "./readouts.js";
import { RulesEditor } from "./rules_editor.js";
import { Session } from "./session.js";
import { setUpShortcuts } from "./shortcuts.js";
import { setUpSliders } from "./sliders.js";
import { Timeline } from "./timeline.js";
import { setUpToolbar } from "./toolbar.js";
import { View } from "./view.js";
import { setUpGallery, setUpPicker } from "./worlds.js";

const notices = new Notices();
const session = new Session(notices);
session.onJoin(paceSnapshots);

const view = new View(session);
const timeline = new Timeline(session, view);
const editor = new Editor(session, timeline, notices);
const pad = new Pad(session, view);
new Driving(session, pad);

const game = new Game(session);
const board = new Board(session, view, game);
const playing = new Playing(session, view, game, pad, () => board.join());
view.overlays.add(() => game.hasRules && board.show(timeline.pastTick ?? session.world?.tick ?? 0, playing.pointerUse));
showPlayers(view, game);
new RulesEditor({ session, editor, view }, game);

const useTool = setUpToolbar({ session, editor, view, notices, material: setUpSliders(session, editor) }, playing);
watchPointers(view, useTool);
watchCursor(view, useTool, () => pad.isOn);
setUpShortcuts(editor, view.canvas);

setUpFiles({ session, editor, view, notices }, timeline);
new Inspector(session, view);
setUpSummary(session, timeline, view);
setUpNetwork(session, view);
setUpPlots(session);
setUpPicker(session);
setUpGallery(session, notices);
new Console(session, editor);

session.join();
