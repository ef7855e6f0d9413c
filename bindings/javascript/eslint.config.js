// ESLint's settings for the package, its tools and its tests.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["dist", "src/generated"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { rules: { curly: "error", eqeqeq: "error", "no-eval": "error", "@typescript-eslint/no-shadow": "error" } },
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
