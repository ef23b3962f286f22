// Every page works without these scripts. They keep it up to date, and save a few clicks.

import { watchClock } from "./clock.js";
import { watchControls } from "./controls.js";
import { watchEvents } from "./live.js";
import { refresh, watchPage } from "./refresh.js";

watchClock();
watchControls();
watchPage();
watchEvents(refresh);
