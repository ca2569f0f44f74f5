"""Words that are known to be ordinary before any post is read. A large file adds its own."""

from fac_bert.report.sharing.words import vocabulary

# Those of grammar and of pleas, which a span with a word too many most often takes in.
NEVER_NAMES = vocabulary(
    """a i the and or but of in on at to for from with without by near behind beside next opposite
    as is are was were am be been has have had not no yes we you she they it me us him her them my
    our your his their its this that these those there here who what where when if now still also
    all any some more very just only today tonight yesterday since after before about up down out
    off over under inside into via too again can't cant cannot could would should does did
    please pls plz help urgent urgently emergency sos need needs needed trapped stuck stranded
    missing rescue rescued safe found dead injured waiting call contact phone tel number address
    name named age aged years old year water food boat roof flood flooded flooding fire earthquake
    quake storm hurricane people family children kids thanks thank share send rt update breaking
    news pray god anyone someone says said lives live last seen group post posts works app
    el la los las lo un una y o de del al en con sin por para que es esta estan hay se mi su sus
    nos muy favor ayuda auxilio urgente socorro necesita necesitan necesitamos atrapado atrapada
    atrapados desaparecido desaparecida rescate agua comida familia personas gracias dios direccion
    os um uma e da dos das na em com sem estao meu minha ajuda precisa precisam resgate preso presa
    presos ilhados pessoas endereco obrigado deus
    les une et ou du des au aux dans sur avec sans pour est sont nous mon ma mes sa ses qui aide
    secours svp besoin famille merci adresse il gli di che per sono aiuto famiglia
    der die und oder ist sind mit ohne im von bei wir mein meine bitte hilfe dringend wasser familie
    ve ile icin bu bir cok hala daha ama mi mu ki var yok lutfen acil yardim edin enkaz enkazda
    gocuk altinda altindalar deprem haber bekliyor bekliyorlar ailesi aile ailesinden adres konum
    iletisim lazim ses kisi allah nolur yani karsisi arkasi
    yang ke dari ada tidak kami saya tolong mohon bantuan butuh terjebak banjir keluarga alamat
    ang ng mga ay po kami tulong nou mwen nan ak pou tanpri ede kwa ya wa msaada tafadhali
    и в во на с у к по за из от не мы я это пожалуйста помогите срочно нужна помощь адрес семья
    і й та з будь ласка допоможіть терміново
    في من على إلى عن مع و لا هذا نحن الله تحت الأنقاض عاجل مساعدة ساعدونا أرجوكم العنوان عائلة
    در به از با که را است کمک لطفا میں کے کی کا سے اور ہے ہیں مدد
    में के की का को से और है हैं पर नहीं कृपया मदद परिवार पता"""  # noqa: RUF001
)
# These go only where they are written as a name is, or stand beside one.
ALSO_NAMES = vocabulary(
    """will may mark hope grace faith joy rose bill rob sue pat ray dawn young long white green
    brown black gray king wood day rain river hall hill love best price case good little do an he so
    luz paz cruz mar sol rio flores campos nieves dolores vida bom ben can su dan le son petit"""
)
# What often follows one of these is a storm's name, though the model may take it for a person's.
STORMS = vocabulary(
    "hurricane typhoon cyclone storm huracan ciclon tormenta ciclone furacao ouragan bagyong siklon"
)
# After one of these, a number counts something, and is no house's.
COUNTED = vocabulary(
    """people person persons ppl adults children kids families dead injured killed feet ft inches
    hours hour hrs days day years year minutes miles km personas ninos adultos horas dias anos
    pessoas criancas personnes enfants heures jours persone personen kinder stunden kisi kisilik
    cocuk aile yasli saat saattir gun gundur yasinda orang anak jam человек أشخاص लोग"""
)
