import js from "@eslint/js";
import globals from "globals";

// The scripts of release 1.0, which are older than this check. Nothing is ever added to this list.
const OLDER = [
  "avinas_club/static/js/{import,live,night,print,projector,service-worker,setup,snippet,stranded}.js",
  "avinas_club/static/js/table/{awake,dom,given,install,main,matches,queue,screen,server,sheet,store,svg,sync,words}.js",
  "avinas_club/static/js/table/views/{bar,change,ending,entry,notices,page,panel,points,questions,setup,sheet}.js",
  "tests/old_chrome/check.mjs",
];

export default [
  { ignores: [".*/", ...OLDER] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["avinas_club/**/*.js"],
    languageOptions: { ecmaVersion: 2018, globals: globals.browser },
    // Chrome 61 has no `catch` without a name.
    rules: { "no-unused-vars": ["error", { caughtErrors: "none" }] },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
