// The script for the page's own world.
import "./hook/listeners.js";
import "./hook/timers.js";
import "./hook/requests.js";
import "./hook/channels.js";
