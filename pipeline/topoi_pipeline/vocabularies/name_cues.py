"""The words that tell a name and its kind, by language. Each entry is a list of patterns for whole words."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cues:
    # Only a person's name follows these. The short ones may have a full stop.
    addresses: str = "monsieur madame mademoiselle don doña signor signora señor señora"
    short_addresses: str = "mr mrs dr prof mme mlle"
    # A person's name often follows, but they are nouns as well. "Of" after a ruler leads to a place.
    ranks: str = "general général president président"
    rulers: str = "roi reine duc comte empereur rey reina"
    of: str = "de"
    particles: str = "von van de du da del della di"
    speech: str = "dit"
    # Before a place: seldom before a person, and readily before either.
    locatives: str = "in dans en à"
    directions: str = ""
    # Before the article of a place, and with the article in them.
    sites: str = ""
    contracted_sites: str = ""
    # Nouns before a place's name, with "of" or without; and those that are part of it.
    territories: str = "ville province royaume"
    place_openers: str = "rue via"
    # The last word of a name gives its kind. After a forename the doubtful ones are surnames.
    place_heads: str = ""
    doubtful_place_heads: str = ""
    organisation_heads: str = ""
    event_heads: str = ""
    # Single words that are streets, and institutions.
    streets: str = ""
    institutions: str = ""
    # In small letters: an adjective that makes a name of an organisation, and the heads that it does it with.
    partisan: str = ""
    partisan_heads: str = ""
    # After a ruler's name and an article.
    epithets: str = ""
    # Places that the lists lack or take for common nouns.
    places: str = ""
    # Before the name of a firm, and after it.
    firms: str = ""
    legal_forms: str = "inc corp ltd plc co cie"
    articles: str = ""
    conjunctions: str = "et"
    months: str = ""
    no_names: str = ""
    # Faker's lists of forenames, surnames and towns. Without any, those of the language's own countries.
    locales: str = ""


_ENGLISH = Cues(
    addresses=f"{Cues.addresses} miss madam mister sir aunt uncle",
    short_addresses=f"{Cues.short_addresses} ms messrs rev hon capt col gen lieut lt sgt gov",
    ranks="""
        lord lady pope president general colonel major captain lieutenant admiral commodore commander judge
        justice senator governor secretary chairman professor doctor speaker congressman congresswoman mayor
        ambassador minister premier chancellor commissioner treasurer ser[gj]eant corporal inspector
        constable detective alderman recorder magistrate coroner reverend baron cardinal majesty excellency
    """,
    rulers="""
        king queen prince princess duke duchess earl marquis count countess emperor empress (arch)?bishop
    """,
    of="of",
    speech="said says cried asked replied",
    locatives="in at near",
    directions="to from into of through towards?",
    sites="across",
    territories="city town village port parish county state province kingdom republic island isle territory",
    place_openers="fort lake mount cape port gulf rio",
    place_heads="street road square avenue terrace highway county river isl(and|e)s? ocean valley mountains",
    doubtful_place_heads="""
        lane row court place alley yard buildings hill green gardens? fields market bridge park town city
        bay creek canal sea territory
    """,
    organisation_heads="""
        company corporation departments? office commission committee board bureau council society
        association party government bank university college hospital army navy police museum court
    """,
    event_heads="wars? act treaty revolution",
    legal_forms=f"{Cues.legal_forms} limited",
    articles="the an?",
    conjunctions="and or",
    epithets="great conqueror confessor",
    places="england scotland wales britain holland prussia persia siam",
    months="""
        january february march april may june july august september october november december jan feb mar
        apr jun jul aug sept? oct nov dec
    """,
    no_names="(mon|tues|wednes|thurs|fri|satur|sun)day christmas easter esq sen jr",
    locales="en en_US en_GB",
)

_GERMAN = Cues(
    addresses=f"{Cues.addresses} herr herrn herren frau fräulein freiherrn? miss miß sir lord lady do[kc]tor",
    short_addresses=f"{Cues.short_addresses} hr hrn hh hhrn frl abg frhr frhrn ing",
    ranks=r"""
        .*minister .*kanzler .*präsident(en)? .*se[kc]retär .*dire[kc]tor .*professor general(major)? oberst
        major hauptmann .*l[ie]+utenant .*leutnant .*marschall admiral [kc]apitän abgeordnete[nr]? baron(in)?
        (hof|geheim|.*regierungs|land|stadt|[kc]ommer[zc]ien|justiz|bau|berg)rath? .*bürgermeister pfarrer
        pastor papst(es)? [kc]ardinal ingenieur verfassers? herausgebers? genossen? onkel tante
    """,
    rulers="""
        kaiser(s|in)? könig(s|in)? (kron)?prinz(en|essin)? (kur)?fürst(en|in)? (erz|groß)?herzog(s|in)?
        (mark|land|pfalz)?graf(en)? gräfin (erz)?bischof sultan [zc]ar(en)?
    """,
    of="von",
    speech="sagte sprach rief fragte erwiderte antwortete",
    locatives="in",
    directions="nach aus bei zu von über bis",
    sites="an auf aus nach über jenseits?",
    contracted_sites="im am ins",
    territories="""
        stadt dorf gemeinde festung insel halbinsel provinz bezirk kreis [kc]anton grafschaft
        (groß)?herzogth?um (kur)?fürstenth?um königreich republik golf meerbusen landenge [kc]anal hafen
        küste vorgebirge
    """,
    place_openers=f"{Cues.place_openers} kap cap fort",
    place_heads="""
        .*reich(es|e|s)? .*land(es|e|s)? .*meer(es|e|s)? o[zc]ean(s|e)? staaten .*inseln? .*gebirge?s?
        .*stra(ß|ss)e .*str .*gasse kai .*busens? .*ebene wald(es|e)? see archipels? golfs? welt alpen
    """,
    organisation_heads="""
        .*partei .*ministeri(um|ums|en) .*bank .*gesellschaft .*verein(s|es|e)? .*verband(s|es|e)?
        .*bund(es|e)? .*regierung .*zeitung .*blatt(s|es|e)? presse journals? .*gericht(s|es|e)? .*a[kc]ademie
        universität .*hochschule ordens? [kc]ompa(g)?nie .*bahn .*bureaus? .*büros? instituts? museums?
        theaters? (reichs|land)tag(s|es|e)? union kammer lloyds? marine
    """,
    event_heads=".*krieg(es|e|s)? friede(n|ns)? revolution .*[kc]ongre(ß|ss)(es|e)?",
    streets=".{4,}(stra(ß|ss)e|str|gasse)",
    institutions="""
        (reichs|bundes)(tag|rath?)(s|es|e)? (abgeordneten|herren|unter|ober)haus(es|e)? völkerbund(es|s|e)?
        nationalversammlung reichs(bank|regierung|wehr|gericht|.{4,}amt) zollvereins? .{4,}ministeriums?
        ([cz]entrums|fortschritts|volks|arbeiter)partei
    """,
    legal_forms=f"{Cues.legal_forms} [ck]omp ag gmbh a[kc]tiengesellschaft",
    articles="der die das dem den des im am vom zum zur beim ins",
    conjunctions="und oder u",
    partisan=".{3,}(isch|liberal|[kc]onservativ|radi[kc]al|deutsch)en?",
    partisan_heads=".*partei .+ministeriums? (reichs|land)tag(s|es|e)?",
    firms="firma gebrüder bankhaus",
    epithets="(gro(ß|ss)|fromm|kahl|dick|kühn|schön|löw|deutsch|heilig|weis|stark|gut|klein|einfältig)en?",
    places="england holland preußen alpen pyrenäen mittelmeer nordsee ostsee südsee steiermark pfalz orient",
    months="""
        januar jänner februar märz april mai juni juli august september o[kc]tober november de[zc]ember jan
        febr? aug sept o[kc]t nov de[zc]
    """,
    no_names="(mon|diens|donners|frei|sams|sonn)tag mittwoch sonnabend wwe",
    locales="de_DE de_AT de_CH",
)

CUES = {"de": _GERMAN, "en": _ENGLISH}
