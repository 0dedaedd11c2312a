// Starts the system's WebKit or Firefox. Playwright drives only its own patched builds, so these speak WebDriver.
import { pathOf } from "../../scripts/programs.ts";
import { freePort, startProgram } from "./program.ts";

/** Firefox must ask nobody for updates, settings or a captive portal, and report to nobody. */
const OFFLINE = {
  "app.update.disabledForTesting": true,
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.update.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
};

/**
 * Headless Firefox reports no pointer, and would get the layout for touch. The value 6 means a precise pointer that can
 * hover.
 */
const MOUSE = { "ui.primaryPointerCapabilities": 6, "ui.allPointerCapabilities": 6 };

/** Nothing of the user's desktop, profile or proxy. */
const environment = (home: string) => ({ PATH: process.env.PATH, LANG: "C.UTF-8", HOME: home, TMPDIR: home });

/** Each starts a driver that keeps its files in `home`, and gives its port and the capabilities to ask it for. */
export const ENGINES = {
  async webkit(home: string, stops: (() => unknown)[]) {
    const screen = startProgram("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]);
    // SIGTERM lets the X server remove its socket.
    stops.push(() => screen.stop("SIGTERM"));
    const DISPLAY = `:${await screen.prints(/^\d+(?=\n)/m)}`;
    const port = await freePort();
    const driver = startProgram("WebKitWebDriver", ["--host=127.0.0.1", `--port=${port}`], {
      ...environment(home),
      DISPLAY,
      // Without this, GTK starts a message bus that outlives the browser.
      DBUS_SESSION_BUS_ADDRESS: "disabled:",
      NO_AT_BRIDGE: "1",
    });
    stops.push(driver.stop);
    await driver.listens(port);
    return { port, capabilities: {} };
  },

  async firefox(home: string, stops: (() => unknown)[]) {
    // The first variable makes Firefox refuse every address but loopback, and allows its settings server to be
    // replaced.
    const env = { ...environment(home), MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1", MOZ_CRASHREPORTER_DISABLE: "1" };
    const driver = startProgram("geckodriver", ["--host=127.0.0.1", "--port=0", "--websocket-port=0"], env);
    stops.push(driver.stop);
    const port = Number(await driver.prints(/(?<=Listening on 127\.0\.0\.1:)\d+(?=\n)/));
    const options = { binary: pathOf("firefox"), args: ["-headless"], prefs: { ...OFFLINE, ...MOUSE } };
    return { port, capabilities: { "moz:firefoxOptions": options } };
  },
};
