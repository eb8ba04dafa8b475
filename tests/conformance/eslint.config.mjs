import js from "@eslint/js";

// The type checker knows each script's globals.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
