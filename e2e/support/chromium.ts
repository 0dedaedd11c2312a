/** Chromium draws its address bar's popups as web pages, in every new window. That costs each test a second of CPU. */
const ADDRESS_BAR = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"];

/** Playwright turns these off too. They are repeated because Chromium reads only the last `--disable-features`. */
const PLAYWRIGHT = [
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
  "SuppressFullscreenFromUnfocusedView",
  "TcpPortRandomizationWin",
  "ThirdPartyStoragePartitioning",
];

export const CHROMIUM_ARGS = ["--disable-quic", `--disable-features=${[...ADDRESS_BAR, ...PLAYWRIGHT].join(",")}`];
