import './install.js';
import { runProgram } from './run-program.js';

runProgram('turbo', ['run', 'build', '--output-logs=errors-only'], { TURBO_TELEMETRY_DISABLED: '1' });
