"use strict";

// tsc finds the names that are not defined.
module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { sourceType: "commonjs" }, rules: { "no-undef": "off" } },
];
