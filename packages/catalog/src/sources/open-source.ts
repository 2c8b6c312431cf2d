import type { SourceSettings } from '@davit/api';
import type { Source, Workshop } from '../source.ts';
import { SOURCE_TYPES } from './kinds/index.ts';

export function openSource(workshop: Workshop, settings: SourceSettings): Source {
  return SOURCE_TYPES[settings.kind].open(workshop, settings);
}
