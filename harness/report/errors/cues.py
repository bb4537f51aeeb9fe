"""The model-chosen words that the error analysis looks for. No classifier uses them."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that judge a work in nearly every use.
PRAISE = _words("""
    admirable amazing amusing appealing astounding awesome beautifully believable breathtaking
    brilliant brilliantly captivating charming clever compelling convincing dazzling decent delight
    delightful effective engaging enjoyable enjoyed entertaining excellent exceptional exciting
    exhilarating fabulous fantastic fascinating fine finest flawless fun funnier funniest funny gem
    good gorgeous great gripping heartwarming hilarious imaginative impressive intelligent
    interesting intriguing inventive likable magnificent marvelous masterful masterpiece memorable
    nice outstanding pleasant poignant refreshing remarkable riveting satisfying solid spectacular
    splendid stunning stylish sublime superb suspenseful talented terrific thrilling touching
    watchable witty wonderful wonderfully worthwhile
""")
BLAME = _words("""
    absurd annoying atrocious awful bad badly bland boring cheesy cliched clumsy confusing contrived
    corny disappointed disappointing disappointment disaster distracting dreadful dreary dud dull
    dumb fails failure flaw flawed flaws forgettable formulaic hackneyed hokey horrible horrid
    idiotic implausible inane incoherent inept insipid irritating lacking lackluster lame laughable
    lifeless lousy ludicrous mediocre mess mindless nonsense overlong pathetic pointless poorly
    predictable pretentious ridiculous sappy shallow silly sloppy stale stupid tedious terrible
    tiresome trite unbelievable unconvincing underdeveloped uneven unfunny uninspired uninteresting
    unnecessary unoriginal unsatisfying wasted weak weakest wooden worst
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
PERSONS = _words("he she him his her they their")
