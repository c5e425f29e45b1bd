// This game's defaults and limits, which are kept on the server.

import { listing } from "/static/js/catalogue.js";

export const defaults = /** @type {RuckusDefaults} */ (listing("ruckus").defaults);
