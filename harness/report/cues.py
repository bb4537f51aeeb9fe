"""The model-chosen words that the error analysis looks for. No classifier uses them."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that judge a work in nearly every use.
PRAISE = _words("""
    admirable amazing amusing appealing awesome brilliant captivating charming clever compelling
    convincing decent delightful effective enjoyable engaging entertaining excellent exceptional
    exciting fabulous fantastic fascinating flawless fun funny good gorgeous great gripping
    hilarious impressive intelligent interesting intriguing inventive likable magnificent marvelous
    masterful masterpiece memorable nice outstanding poignant refreshing remarkable satisfying solid
    spectacular splendid stunning stylish superb talented terrific thrilling touching witty
    wonderful
""")
BLAME = _words("""
    absurd annoying atrocious awful bad bland boring cheesy cliched clumsy confusing contrived corny
    disappointing disappointment dreadful dull dumb flawed flaws forgettable formulaic horrible
    idiotic implausible inept irritating lackluster lame laughable lousy ludicrous mediocre mindless
    overlong pathetic pointless predictable pretentious ridiculous shallow silly sloppy stupid
    tedious terrible tiresome trite unconvincing uneven unfunny uninspired uninteresting weak worst
""")

# Words that belong to a story's events, whatever the reviewer thinks of it.
GRIM = _words("""
    abuse abusive attack attacked brutal brutally corrupt crime criminal dead deadly death destroy
    destroyed die died dies dying evil kidnapped kill killed killer killing kills murder murdered
    murderer murders prison rape raped revenge suicide terrorist terrorists torture victim victims
""")
HAPPY = _words("""
    beautiful beloved dream dreams friendship happily happiness happy hero joy love loves loving
    lovely marriage marry paradise peace peaceful romance success successful sweet wealthy wedding
""")

# A sentence with one of these speaks of the film, not from inside its story.
COMMENT = _words("""
    i i'm i've me my we you you'll film film's films movie movie's movies director directed actor
    actors actress performance performances script screenplay scene scenes audience viewer cast
    acting role writer genre comedy thriller drama sequel screen sequences
""")
