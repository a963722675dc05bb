// Starting Node would cost every event many times what tenter itself takes.

const { find, putInLaunchersPlace } = require("./binary.js");

// Other package managers may already have written a script that hands the launcher to Node.
if (process.env.npm_config_user_agent?.startsWith("npm/")) {
  try {
    putInLaunchersPlace(find());
  } catch (error) {
    // The package may be one of a whole project's, which should still install. The launcher says this again.
    console.error(`warning: ${error.message}`);
  }
}
