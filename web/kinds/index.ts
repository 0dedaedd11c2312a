import type { QuestionType } from "../../shared/ask/question.ts";
import { multiselect } from "./multiselect.tsx";
import { rank } from "./rank.tsx";
import { secret } from "./secret.tsx";
import { select } from "./select.tsx";
import { text } from "./text.tsx";
import type { View } from "./view.ts";

export const VIEWS: Record<QuestionType, View> = { text, confirm: select, select, multiselect, rank, secret };
