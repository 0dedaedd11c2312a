import type { QuestionType } from "../../../../../shared/ask/question.ts";
import { multiselect } from "./multiselect.ts";
import { rank } from "./rank.ts";
import { secret } from "./secret.ts";
import { select } from "./select.ts";
import { text } from "./text.ts";
import type { View } from "./view.ts";

export const VIEWS: Record<QuestionType, View> = { text, confirm: select, select, multiselect, rank, secret };
