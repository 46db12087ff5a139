import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import ts from "typescript-eslint";

export default ts.config(js.configs.recommended, ts.configs.recommended, {
  plugins: { hooks },
  rules: {
    "hooks/rules-of-hooks": "error",
    // Text from users, models and tools must never be parsed as HTML.
    "no-restricted-syntax": ["error", "JSXAttribute[name.name='dangerouslySetInnerHTML']", "MemberExpression[property.name='innerHTML']"],
  },
}, {
  // The Go tests' scripts for Node.
  files: ["**/*.cjs"],
  languageOptions: { sourceType: "commonjs", globals: { console: "readonly", crypto: "readonly", fetch: "readonly", process: "readonly", setTimeout: "readonly", structuredClone: "readonly" } },
  rules: { "@typescript-eslint/no-require-imports": "off" },
});
