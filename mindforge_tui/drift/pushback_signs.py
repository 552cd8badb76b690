"""The wording of pushback.

A sign is the starts of phrases, one of which must be there, and a pattern that is compiled only then.
Both see lower-case words and marks with one space between them, and "doesn't" as "does not".
"""

Signs = tuple[tuple[str, str], ...]

# Stands before a prompt's first word.
START = "»"
_OPENING = rf"{START} (?:(?:ok|okay|hm+|oh|ah|yeah|yes|sorry|well|so|actually) (?:[,.] )*)?"
_CLAUSE = rf"(?:[{START}.,;:!?—-]|but|and|please|just|so|ok|okay|actually|no)"
_FEW_WORDS = r"(?:[^ .!?]+ ){0,3}"
_NO_CONDITION = "".join(f"(?<! {word} )" for word in ("if", "when", "whether", "case", "sure", "that", "have", "did"))
_RULE_FILE = r"(?:(?:claude|agents|gemini) \. md|(?:cursor|your) rules?|rules? files?|your (?:memory|instructions))"
_TROUBLE = r"(?:error|issue|problem|failure|bug)s?"

_WAYS_OF_WORKING: Signs = (
    ("from now|going forward", r"from now on|going forward"),
    (
        "next time|future",
        rf"{_CLAUSE} (?:next time|in (?:the )?future) (?:, )?(?:please|you|do|always|never|let|ask|use|run|make)",
    ),
    (
        "always|never",
        rf"(?:{START}|please|(?:you|we) (?:should|must|need to)) (?:always|never) (?!mind|seen|heard|\w+ed )\w+",
    ),
    ("do not ever|every time you|whenever you", r"do not ever|(?:every time|whenever) you (?!are ready|can)\w+"),
    ("remember", rf"{_CLAUSE} remember (?:to|that|,|:|we|you)"),
    (
        ". md|rule|your memory|your instructions",
        rf"(?:add|put|note|save|write|record) (?:this|that|it|a rule|a note|guidance) {_FEW_WORDS}{_RULE_FILE}"
        rf"|(?:update|extend) (?:my |your |the )?@?{_RULE_FILE}"
        r"|(?:update|updates to) (?:my|your|our) (?:\S+ ){0,2}rules?",
    ),
)

_IT_DID_NOT_HELP: Signs = (
    (
        "still",
        rf"{_NO_CONDITION}still (?:\w+ly )?(?:not|no|nothing|fail\w*|broken|wrong|missing|there|stuck|hang\w*|crash\w*"
        r"|see|seeing|get|getting|got|having|happen\w*|show\w*|looks?|says?|appear\w*|display\w*|error\w*|(?:the )?same"
        rf"|(?:do|does|did|is|are|can|will) not|(?:an?|some|the) (?:\w+ )?{_TROUBLE})"
        r"|(?:is|are) still (?!work|run|us|go|pass|be|need)\w+ing",
    ),
    (
        "not work|not fix|not help|not quite|not seem|not really|not fully",
        rf"{_NO_CONDITION}(?:that|this|it) (?:does|is) not (?:quite |really |seem to )?work(?:ing)?"
        r"|did not (?:quite |really |seem to )?(?:work|fix|help)|not quite|not (?:fully|really) (?:true|correct|right)",
    ),
    ("same", rf"(?:{START}|[.,]|exact|the) same (?:{_TROUBLE}|thing|result) (?:[.,:!]|again|when|with|as before)"),
    ("persist|not fixed|not solved|not resolved", rf"{_TROUBLE} persists?|(?:is|was) not (?:fixed|solved|resolved)"),
    ("again", r"(?:fail\w*|broke\w*|happen\w*|crash\w*|wrong|error|missing) (?:\w+ )?again"),
    ("another|new ", rf"{_OPENING}(?:now )?(?:another|new) (?:error|failure)s?"),
    (
        "now",
        rf"now (?:i am |i |we )?(?:see|seeing|get|getting) {_FEW_WORDS}errors?|{_OPENING}now i (?:am getting|get)"
        r"|(?:errors?|broken|failing) now|now (?:failing|broken|fails)",
    ),
    (
        "error",
        rf"but {_FEW_WORDS}{_FEW_WORDS}(?:got|get|getting|received|had) {_FEW_WORDS}errors?"
        r"|error (?:appeared|persists|remains)",
    ),
    (
        "nothing|no change|no diff|no luck",
        rf"nothing (?:happens|happened|is happening|(?:has )?changed)|{_CLAUSE} no (?:change|difference|luck)",
    ),
)

_IT_IS_WRONG: Signs = (
    (
        f"{START} no |{START} nope|{START} nah|{START} wrong",
        rf"{START} (?:no|nope|nah|wrong) (?![,.!—-]* ?(?:thank|problem|worries|rush|need|more|i think|(?:that|this|it)"
        r" is (?:fine|ok|okay|all|good)))(?:[,.!—-] )*\w+",
    ),
    (
        "not right|not correct|not what|not how|not true|not the ",
        r"not (?:right(?! now)|correct|true|what (?:i|we)|how (?:i|we|it))|(?:that|this) is not the",
    ),
    (
        "wrong|incorrect",
        rf"{_NO_CONDITION}(?:that|this|it|you) (?:is|are|was|looks|seems) (?:\w+ )?(?:wrong|incorrect)"
        r"|you (?:got|used|\w+ed) (?:\w+ ){1,2}wrong",
    ),
    (
        "you removed|you deleted|you changed|you never|you still|you lied|you made|you left|you failed",
        rf"{_CLAUSE} you (?:removed|deleted|changed|never|still|lied|left out|failed to"
        r"|made (?:it|that|this) (?:up|worse))",
    ),
    ("i did not|already", r"i did not (?:say|mean|tell|want)|i (?:have )?already (?:said|tried|gave)"),
    ("hallucinat|not it |not good", r"you (?:\w+ )?hallucinat\w+|that is not (?:it|good)"),
    ("you sure", r"are you sure"),
    (
        "meant|my point|i thought|i asked|i said|i stated",
        r"i (?:\w+ )?meant|my point is|i thought (?:we|you)|i asked (?:you|for)"
        r"|i (?:said|stated)",
    ),
    (
        "why|what are you",
        r"why (?:did|would|are|have|do|can not|did not|are not) you (?!think|recommend|suggest)\w+"
        r"|why did we|what are you doing",
    ),
    (
        "you brok|you intro|you mess|you misund|you skip|you did not|you have|you are not|you should|you just",
        rf"{_NO_CONDITION}you (?:have |just )?"
        r"(?:broke|broken|introduced|messed|misunderstood|skipped|(?:did|have|are|should) not|should have(?! access))",
    ),
    ("not like|not love|not think|doubt", r"i do not (?:like|love|think (?:you|that|this|it))|i doubt"),
    ("wtf|ffs|ugh|argh|dam|goddam|fuck", r"wtf|ffs|ugh+|arg+h+|damn ?it|dammit|goddamn\w*|fuck\w*"),
)

_TAKE_IT_BACK: Signs = (
    (
        "revert|undo|roll back|rollback",
        rf"(?:{_CLAUSE}|lets|can you|can we|like to|need to|i have|i) (?:revert|reverted|undo|roll back|rollback)",
    ),
    ("back", rf"(?:put|change|switch|set) (?:it|that|them|this) back|(?:{START}|lets|please) go back"),
    ("remove", rf"remove {_FEW_WORDS}again"),
    ("start over|redo", rf"{_CLAUSE} (?:start over|redo (?:it|that|this))"),
    ("harder", r"think (?:a \w+ )?harder"),
    (f"{START} stop", rf"{START} stop (?:[.,!]|for a|it|that)"),
)

_ABOUT_EARLIER_WORK: Signs = (
    ("still does|still is|still not", r"still (?:does |is )?not work(?:ing)?"),
    (f"{START} it should not", rf"{START} it should not"),
    ("i was talking", r"i was talking about"),
    (f"{START} correction|{START} almost", rf"{START} (?:correction :|almost (?:there )?[.,])"),
    (
        "after th|after your|since th|since your",
        rf"{_OPENING}(?:after|since) (?:th[eo]se|your|the last) (?:\w+ )?(?:changes?|fix|fixes|edits?)",
    ),
)

# These count in a session's first prompt too.
AT_ANY_TIME = (*_WAYS_OF_WORKING, *_TAKE_IT_BACK, *_ABOUT_EARLIER_WORK)
OBJECTIONS = (*_IT_DID_NOT_HELP, *_IT_IS_WRONG)

# In a long prompt, these describe a task more often than they object.
COMPLAINTS: Signs = (
    ("not work", r"(?<! if it is )(?<! if it does )not work(?:ing)?"),
    ("do not", rf"{START} (?:please |i )?do not (?!worry|forget|know|understand|mind|care|have|need|see)\w+"),
    ("not see", r"i (?:still )?(?:am not seeing|do not see) (?:the|it|your|any changes?)"),
    (
        "is not|are not|does not|did not|was not",
        rf"{_OPENING}(?:it|this|that|these|they|the \w+(?: \w+)?) "
        r"(?:is|are|was|does|did) not (?!matter|a problem|bad)\w+",
    ),
    ("is still|are still", r"(?<! if it )(?:is|are) still (?:very|too|way|slow|off|bad|empty|blank)"),
    ("not match", r"(?:does|do) not match"),
    ("overkill|overengineer|over-engineer|overcomplicat", r"is overkill|over-?(?:engineer|complicat)\w+"),
    ("keep", r"keeps? (?:failing|crashing|happening|getting|breaking)"),
    ("no need|hard to read|enough", r"no need (?:to|for)|hard to read|not \w+ enough"),
    ("not want", r"i (?:do|did) not want"),
    (f"{START} wait", rf"{START} wait [,.!-]+ (?:no|you|do not|why|we are not|that is not)"),
    ("fail", rf"{START} (?:\w+ ){{1,3}}fail(?:s|ed|ing|ures?)?(?= [^\w?]*$)"),
    ("correctly|properly", r"(?:is|are|was|were|does|did) not (?:\w+ ){1,3}(?:correctly|properly)"),
    ("not look|not seem|not sound|no sense", r"not (?:look|seem|sound) (?:right|correct|good)|makes no sense"),
    ("broke|worse", r"(?:has|have|is|are|looks|it|that|this) (?:broke|broken|worse)"),
    ("did not|should not", r"did not (?:we|you)|should not (?:we|you|it|this|that)|(?:it|this|that) should not"),
    ("not we just|not just", r"can not we (?:not )?just|why not just"),
    ("too ", r"too (?:complicated|complex|verbose|much)|(?:that|this|it) is (?:way |far )?too \w+"),
)

# Spanish, Portuguese, French, German, Italian, Russian, Japanese, Chinese and Korean.
OTHER_LANGUAGES = (
    *(" no funciona", " sigue sin ", " sigue fallando", " mismo error", " te dije", " está mal ", " eso no es "),
    *(
        " não funcion",
        " ainda não est",
        " continua com erro",
        " mesmo erro",
        " está errad",
        " você esqueceu",
        " eu pedi ",
        " você não ",
        " não precisa ",
    ),
    *(" marche pas", " fonctionne pas", " toujours pas", " même erreur", " cest faux", " je tai dit"),
    *(" funktioniert nicht", " immer noch", " ist falsch", " stimmt nicht", " geht nicht", " rückgängig"),
    *(" non funziona", " stesso errore", " è sbagliato", " ti ho detto"),
    *(" не работает", " всё ещё", " все еще", " неправильно", " я же ", " та же ошибка"),
    *("違う", "違います", "間違って", "直ってない", "直っていません", "動かない", "やり直し", "元に戻して", "やめて"),
    *("不对", "不對", "还是不", "還是不", "还是报错", "仍然", "错了", "我说过", "不是这", "没有生效"),
    *("아니야", "여전히", "아직도", "안 돼", "안돼", "틀렸", "되돌려"),
)
