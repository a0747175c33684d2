// The script for the page's own world.
import "./hook/listeners.js";
import "./hook/activity.js";
