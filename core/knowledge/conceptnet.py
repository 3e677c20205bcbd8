"""ConceptNet's schema. Shipped weights and older checkpoints depend on its order and its groups."""

from dataclasses import replace

from hopscope.core.knowledge.forms import read_forms
from hopscope.core.knowledge.schema import Relation, Schema

_DBPEDIA = {
    "capital": "has the capital",
    "field": "works in the field of",
    "genre": "has the genre",
    "genus": "is of the genus",
    "influencedBy": "is influenced by",
    "knownFor": "is known for",
    "language": "has the language",
    "leader": "has the leader",
    "occupation": "has the occupation",
    "product": "makes",
}
_RELATIONS = (
    Relation("Antonym", "is the opposite of", "Antonym"),
    Relation("DistinctFrom", "is distinct from", "Antonym"),
    Relation("AtLocation", "is found at", "AtLocation"),
    Relation("LocatedNear", "is found near", "AtLocation"),
    Relation("CapableOf", "can", "CapableOf"),
    Relation("Causes", "causes", "Causes"),
    Relation("CausesDesire", "makes you want to", "Causes"),
    Relation("MotivatedByGoal", "is motivated by", "Causes", flipped=True),
    Relation("CreatedBy", "is created by", "CreatedBy"),
    Relation("IsA", "is a kind of", "IsA", inherits=True),
    Relation("InstanceOf", "is an instance of", "IsA"),
    Relation("DefinedAs", "is defined as", "IsA"),
    Relation("Desires", "wants", "Desires"),
    Relation("HasSubevent", "involves", "HasSubevent"),
    Relation("HasFirstSubevent", "begins with", "HasSubevent"),
    Relation("HasLastSubevent", "ends with", "HasSubevent"),
    Relation("HasPrerequisite", "requires", "HasSubevent"),
    Relation("Entails", "entails", "HasSubevent"),
    Relation("MannerOf", "is a way to", "HasSubevent"),
    Relation("PartOf", "is part of", "PartOf"),
    Relation("HasA", "has", "PartOf", flipped=True),
    Relation("HasProperty", "is", "HasProperty"),
    Relation("MadeOf", "is made of", "MadeOf"),
    Relation("NotCapableOf", "cannot", "NotCapableOf"),
    Relation("NotHasProperty", "is not", "NotCapableOf"),
    Relation("NotDesires", "does not want", "NotDesires"),
    Relation("ReceivesAction", "can be", "ReceivesAction"),
    Relation("UsedFor", "is used for", "UsedFor"),
    Relation("SimilarTo", "is similar to", "RelatedTo"),
    Relation("SymbolOf", "is a symbol of", "RelatedTo"),
    Relation("RelatedTo", "is related to", "RelatedTo", dictionary=True),
    Relation("Synonym", "means the same as", "RelatedTo", dictionary=True),
    Relation("FormOf", "is a form of", "RelatedTo", dictionary=True),
    Relation("DerivedFrom", "is derived from", "RelatedTo", dictionary=True),
    Relation("HasContext", "is used in the context of", "HasContext", dictionary=True),
    Relation("EtymologicallyRelatedTo", "shares an origin with", "RelatedTo", dictionary=True),
    Relation("EtymologicallyDerivedFrom", "comes from the word", "RelatedTo", dictionary=True),
    *(
        Relation(f"dbpedia/{name}", wording, "RelatedTo", dictionary=True)
        for name, wording in _DBPEDIA.items()
    ),
)
_FORMS = read_forms("conceptnet")
CONCEPTNET = Schema("ConceptNet", tuple(replace(r, forms=_FORMS.get(r.name, ())) for r in _RELATIONS))
