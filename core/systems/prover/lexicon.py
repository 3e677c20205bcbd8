"""The generator's words. Any other word is read as a blank with an ending, so users can bring their own."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


PREPOSITIONS = _words("in on at to of with from for by through under over near into about than as behind up")
PARTICLES = _words("on off up down out in")
MODALS = _words("can will must may should")
FILLERS = _words("also always usually often very really generally")
FUNCTION_WORDS = (
    *PREPOSITIONS,
    *PARTICLES,
    *MODALS,
    *FILLERS,
    *_words("""
        , . 's a an the is are am was were be do does did not never no and but both if then when whenever
        unless all every each any who that which whoever whatever someone something somebody anyone anything
        anybody everyone everything everybody nobody nothing thing person it they he she i you we have x
        without
    """),
)
BEYOND = _words("or nor either neither some most few only except because although while until whose there")
"""Logic that neither the model nor the checker can represent."""
ADJECTIVES = _words("""
    red blue green yellow white black brown grey pink orange purple big small large little tall short long
    heavy light young old new cold hot warm cool wet dry rough smooth soft hard round flat sharp kind nice
    mean smart clever wise quiet loud furry happy sad angry calm hungry thirsty tired sick healthy strong
    weak fast slow rich poor good bad brave shy lazy busy friendly honest guilty wild tame clean dirty full
    empty open closed safe dangerous dark bright cheap expensive sweet sour fresh ripe alive dead awake
    asleep late early free broken wounded locked married famous lucky polite careful useful valid mortal
    human
""")
NOUNS = _words("""
    cat dog mouse lion tiger bear cow rabbit squirrel eagle bird fish horse wolf whale snake frog bee animal
    mammal insect reptile plant tree flower fruit apple seed egg feather wing leg tail man woman child
    student teacher doctor farmer driver member customer employee citizen friend parent king robot car train
    boat door window key lamp box book ticket card house room school garden river road city machine engine
    computer sheep deer phone water milk meat bread grass metal wood money music number square
""")
VERBS = _words("""
    chase eat like need see visit love hate fear know help own want hold carry wear drink read write make
    build buy sell pay give take get find lose win keep use contain include follow teach meet play work live
    sleep run walk swim fly sing dance bark bite hunt climb jump grow lay breathe study pass fail drive vote
    enter leave start stop move ring shine burn melt float sink rain speak trust go come die
""")
NAMES = _words("anne bob charlie dave erin fiona gary harry alan eric fred alice mary john tom sam")
NAMES += _words("james charles thomas nicholas agnes socrates")
