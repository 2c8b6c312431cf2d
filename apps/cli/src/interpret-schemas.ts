import { config } from 'zod';

// zod would write and compile a parser for each schema, which takes longer than a command's few parses do.
config({ jitless: true });
