import { Guard } from '@davit/api';
import * as z from 'zod';
import type { StoredRecord } from '../store/store.ts';

const Marks = z.array(z.object({ context: z.string(), guard: Guard }));
type Marks = z.infer<typeof Marks>;

export const GUARDS: StoredRecord<Marks> = { name: 'guards', format: 1, schema: Marks, initial: [] };

export function guardIn(marks: Marks, context: string): Guard {
  return marks.find((mark) => mark.context === context)?.guard ?? 'none';
}

export function withGuard(marks: Marks, context: string, guard: Guard): Marks {
  return [...marks.filter((mark) => mark.context !== context), ...(guard === 'none' ? [] : [{ context, guard }])];
}
