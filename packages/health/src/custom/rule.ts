import type { Health } from '@davit/api';

export interface HealthRule {
  group: string;
  kinds?: string[];
  health: Health;
}
