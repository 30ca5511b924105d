import { Console } from "./console.js";
import { watchCursor } from "./cursor.js";
import { Driving } from "./driving.js";
import { Editor } from "./editor.js";
import { setUpFiles } from "./files.js";
import { Inspector } from "./inspector.js";
import { Notices } from "./notices.js";
import { paceSnapshots } from "./pacing.js";
import { setUpPlots } from "./plots.js";
import { watchPointers } from "./pointers.js";
import { setUpSummary } from "./readouts.js";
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
const driving = new Driving(session, view);
const useTool = setUpToolbar({ session, editor, view, notices, material: setUpSliders(session, editor) });
watchPointers(view, useTool);
watchCursor(view, useTool, () => driving.isOn);
setUpShortcuts(editor, view.canvas);

setUpFiles({ session, editor, view, notices }, timeline);
new Inspector(session, view);
setUpSummary(session, timeline, view);
setUpPlots(session);
setUpPicker(session);
setUpGallery(session, notices);
new Console(session, editor);

session.join();
