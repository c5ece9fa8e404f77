import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["pkg/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["scripts/**", "testdata/**"], languageOptions: { globals: globals.node } },
];
