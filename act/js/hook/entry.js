// The script for the page's own world.
import "../../../observe/js/hook/listeners.js";
import "./activity.js";
