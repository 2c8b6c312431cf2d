import type { ObjectAction } from '@davit/api';
import { Anchor, Equal, Minus, Pencil, Plus, Replace } from 'lucide-react';
import type { Look } from '../status/looks.ts';

export const actionLooks: Record<ObjectAction, Look> = {
  create: { label: 'Create', icon: Plus, tone: 'ok' },
  update: { label: 'Update', icon: Pencil, tone: 'info' },
  replace: { label: 'Replace', icon: Replace, tone: 'warn' },
  delete: { label: 'Delete', icon: Minus, tone: 'bad' },
  keep: { label: 'Keep', icon: Anchor, tone: 'quiet' },
  unchanged: { label: 'Unchanged', icon: Equal, tone: 'quiet' },
};
