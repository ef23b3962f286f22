// Every page works without these scripts. They keep it up to date, and save a few clicks.

import { watchClock } from "./clock.js";
import { watchControls } from "./controls.js";
import { watchEvents } from "./live.js";
import { hearOfEnding, watchNotices } from "./notices.js";
import { refresh, watchPage } from "./refresh.js";
import { watchSearch } from "./search.js";
import { watchSelection } from "./selection.js";

watchClock();
watchControls();
watchPage();
watchNotices();
watchSearch();
watchSelection();
watchEvents((type) => {
  refresh();
  hearOfEnding(type);
});
