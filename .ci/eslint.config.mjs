import js from '../target/node/node_modules/@eslint/js/src/index.js';

// tsc knows the browser's names, and finds those that are not defined.
export default [js.configs.recommended, {rules: {'no-undef': 'off'}}];
