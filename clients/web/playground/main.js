import { Console } from "./console.js";
import { watchCursor } from "./cursor.js";
import { setUpFiles } from "./files.js";
import { Inspector } from "./inspector.js";
import { Notices } from "./notices.js";
import { paceSnapshots } from "./pacing.js";
import { setUpPlots } from "./plots.js";
import { watchPointers } from "./pointers.js";
import { setUpSummary } from "./readouts.js";
import { Session } from "./session.js";
import { setUpSliders } from "./sliders.js";
import { Timeline } from "./timeline.js";
import { setUpToolbar } from "./toolbar.js";
import { View } from "./view.js";
import { setUpGallery, setUpPicker } from "./worlds.js";

const notices = new Notices();
const session = new Session(notices);
session.onJoin(paceSnapshots);

const view = new View(session);
const useTool = setUpToolbar({ session, view, material: setUpSliders(session) });
watchPointers(view, useTool);
watchCursor(view, useTool);

new Timeline(session, view);
setUpFiles(session, view, notices);
new Inspector(session, view);
setUpSummary(session);
setUpPlots(session);
setUpPicker(session);
setUpGallery(session);
new Console(session);

session.join();
