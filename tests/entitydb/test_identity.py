from entitydb import Mention, fit


def fit_documents(previous=None, **documents):
    mentions = [
        Mention(doc_id, 20 * at, 20 * at + len(name), name)
        for doc_id, names in documents.items()
        for at, name in enumerate(names)
    ]
    return fit(mentions, previous=previous)


def ids(table):
    return {entity.name: entity.entity_id for entity in table.entities}


def test_people_keep_their_ids_and_a_departed_id_is_never_given_again():
    first = fit_documents(a=["Orla Vennick"], b=["Tavish Pellory"])
    second = fit_documents(first, c=["Ilse Ostwick", "Ostwick"], a=["Orla Vennick"])
    third = fit_documents(second, d=["Corin Halvorne"], a=["Orla Vennick"])
    assert ids(first) == {"Orla Vennick": 1, "Tavish Pellory": 2}
    assert ids(second) == {"Orla Vennick": 1, "Ilse Ostwick": 3}
    assert ids(third) == {"Orla Vennick": 1, "Corin Halvorne": 4}


def test_a_person_keeps_the_id_when_a_fuller_name_arrives_or_the_documents_are_replaced():
    first = fit_documents(a=["Vennick"], b=["Tavish Pellory"])
    second = fit_documents(first, c=["Tavish Pellory", "Pellory", "Orla Vennick"], a=["Vennick"])
    assert ids(second) == {"Orla Vennick": 1, "Tavish Pellory": 2}


def test_a_bare_surname_takes_no_id_to_a_relative():
    first = fit_documents(a=["Orla Vennick"], b=["Vennick"])
    assert ids(fit_documents(first, b=["Vennick"], c=["Ilse Vennick"])) == {"Ilse Vennick": 2}


def test_refitting_from_its_own_result_changes_nothing():
    documents = {"a": ["Orla Vennick", "Ilse Vennick"], "b": ["Vennick", "Pellory"], "c": ["Orla"]}
    first = fit_documents(**documents)
    assert fit_documents(first, **documents) == first
